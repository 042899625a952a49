/** What a message of pi's holds: a string, or parts of which some are text. */
type Content = string | readonly { type?: unknown; text?: unknown }[];

/** A message's text, without its images, thinking and tool calls. */
export function messageText(content: Content, separator = "\n"): string {
  if (typeof content === "string") return content;
  return content.flatMap(({ type, text }) => (type === "text" && typeof text === "string" ? text : [])).join(separator);
}

/** The person's own words. A command that starts a skill puts the skill's text ahead of them. */
export function withoutSkill(message: string): string {
  return message.replace(/^<skill .*?<\/skill>(?=\s|$)/s, "").trim();
}
