/** The statuses that servers answer with by name. */
const PHRASES: Readonly<Record<number, string>> = {
  200: "OK",
  201: "Created",
  202: "Accepted",
  204: "No Content",
  206: "Partial Content",
  301: "Moved Permanently",
  302: "Found",
  303: "See Other",
  304: "Not Modified",
  307: "Temporary Redirect",
  308: "Permanent Redirect",
  400: "Bad Request",
  401: "Unauthorized",
  402: "Payment Required",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  406: "Not Acceptable",
  408: "Request Timeout",
  409: "Conflict",
  410: "Gone",
  412: "Precondition Failed",
  413: "Payload Too Large",
  415: "Unsupported Media Type",
  422: "Unprocessable Entity",
  429: "Too Many Requests",
  500: "Internal Server Error",
  501: "Not Implemented",
  502: "Bad Gateway",
  503: "Service Unavailable",
  504: "Gateway Timeout",
};

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, "");
const STATUSES = new Map(Object.entries(PHRASES).map(([code, phrase]) => [lettersOf(phrase), Number(code)]));

/** 404 for `NOT_FOUND`, `NotFound` and `notFound`. */
export const statusNamed = (name: string): number | undefined => STATUSES.get(lettersOf(name));

export const phraseOf = (status: string): string | undefined => PHRASES[Number(status)];
