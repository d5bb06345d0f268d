import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** Whether an IP address lies outside the public internet: loopback, a LAN, link-local, reserved and the like. */
export function isPrivateAddress(address: string): boolean {
  const ip = ipaddr.process(address);
  // NAT64 carries an IPv4 address in the last four bytes.
  if (ip.range() === 'rfc6052') return isPrivateAddress(ip.toByteArray().slice(12).join('.'));
  return ip.range() !== 'unicast' || (ip.kind() === 'ipv6' && !ip.match(GLOBAL_IPV6));
}

/** The addresses that a URL's host stands for without a look-up. A name that needs one gives none. */
export function evidentAddresses(hostname: string): string[] {
  if (/(^|\.)localhost\.?$/.test(hostname)) return ['127.0.0.1', '::1'];
  const literal = hostname.replace(/^\[|\]$/g, '');
  return isIP(literal) ? [literal] : [];
}
