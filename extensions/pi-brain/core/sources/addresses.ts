import ipaddr from "ipaddr.js";

/** NAT64 carries an IPv4 address in the last four bytes. */
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");

/** Whether an IP address is anything but a public one: loopback, private, link-local, reserved and the like. */
export function isPrivateAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return true;
  const parsed = ipaddr.process(address);
  const isTranslated = parsed.kind() === "ipv6" && parsed.match(NAT64);
  return (isTranslated ? ipaddr.fromByteArray(parsed.toByteArray().slice(-4)) : parsed).range() !== "unicast";
}
