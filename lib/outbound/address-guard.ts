import ipaddr from "ipaddr.js";
import type { Network } from "@/lib/platform/settings";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

function isWithin(address: Address, [base, bits]: Network): boolean {
  return address.kind() === base.kind() && address.match(base, bits);
}

function isPublic(address: Address): boolean {
  if (address.kind() === "ipv4") return address.range() === "unicast";
  // These two are forwarded to the IPv4 address inside them.
  if (isWithin(address, NAT64)) return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  if (address.range() === "6to4") return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(2, 6)));
  return address.range() === "unicast" && isWithin(address, GLOBAL_UNICAST);
}

/** Whether `ip` may be dialled for a URL with this protocol. */
export function mayDial(ip: string, protocol: string, allowed: Network[]): boolean {
  if (!ipaddr.isValid(ip)) return false;
  const address = ipaddr.process(ip);
  return allowed.some((network) => isWithin(address, network)) || (protocol === "https:" && isPublic(address));
}
