// The resolver and the dialler are stubs, so nothing is dialled even when the guard is broken.
import { BlockList, isIP } from "node:net";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseEndpointUrl } from "@/lib/endpoints/url";
import { createGuardedConnector } from "@/lib/outbound/connector";
import { readSettings } from "@/lib/platform/settings";
import { runs } from "./seed";

/** The addresses that a connection to `url` would try. */
function dialled(url, { answers = [], allow = "" } = {}) {
  const { protocol, hostname } = new URL(url);
  return new Promise((resolve) => {
    const connector = createGuardedConnector({
      allowedNetworks: readSettings({ TELM_ALLOW_NETWORKS: allow }).allowedNetworks,
      timeoutMs: 1000,
      resolve: async () => answers.map((address) => ({ address, family: isIP(address) })),
      buildDialler:
        ({ lookup }) =>
        ({ hostname: host }) =>
          isIP(host)
            ? resolve([host])
            : lookup(host, { all: true }, (error, found) => resolve(error ? [] : found.map(({ address }) => address))),
    });
    connector({ protocol, hostname: hostname.replace(/^\[|\]$/g, "") }, () => resolve([]));
  });
}

const PRIVATE_V4 = [
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24"],
  ...["192.0.2.0/24", "192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3"],
].map((range) => range.split("/"));

const toBytes = (number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255);
const dotted = (number) => toBytes(number).join(".");
const hextets = (number) => `${(number >>> 16).toString(16)}:${(number & 0xffff).toString(16)}`;

const privateV4 = fc.constantFrom(...PRIVATE_V4).chain(([base, bits]) => {
  const first = base.split(".").reduce((sum, byte) => sum * 256 + Number(byte), 0);
  return fc.integer({ min: first, max: first + 2 ** (32 - bits) - 1 });
});

const notPublic = new BlockList();
for (const [base, bits] of PRIVATE_V4) notPublic.addSubnet(base, Number(bits));
// It has several small special ranges, which are neither kind here.
notPublic.addSubnet("192.0.0.0", 8);
const publicV4 = fc
  .noBias(fc.integer({ min: 0, max: 2 ** 32 - 1 }))
  .filter((number) => !notPublic.check(dotted(number)));

const inIpv6 = [
  (number) => `::ffff:${dotted(number)}`,
  (number) => `::ffff:${hextets(number)}`,
  (number) => `64:ff9b::${hextets(number)}`,
  (number) => `2002:${hextets(number)}::1`,
];
const inUrl = [
  dotted,
  String,
  (number) => `${dotted(number)}.`,
  (number) => `0x${number.toString(16)}`,
  (number) =>
    toBytes(number)
      .map((byte) => `0${byte.toString(8)}`)
      .join("."),
  (number) => `${number >>> 24}.${number & 0xffffff}`,
  ...inIpv6.map((spell) => (number) => `[${spell(number)}]`),
];

const spelt = (numbers, spellings) =>
  fc.tuple(numbers, fc.constantFrom(...spellings)).map(([number, spell]) => spell(number));
const privateV6 = fc.oneof(
  fc.constantFrom("::", "::1"),
  fc
    .tuple(
      fc.constantFrom("fe80", "febf", "fc00", "fd12", "fec0", "ff02", "2001:db8", "2001:0", "64:ff9b:1", "100", "0"),
      privateV4,
    )
    .map(([prefix, number]) => `${prefix}::${hextets(number)}`),
);
const privateHost = fc.oneof(
  spelt(privateV4, inUrl),
  privateV6.map((address) => `[${address}]`),
);

test("a private address, however it is spelt, is neither saved nor dialled", async () => {
  await fc.assert(
    fc.asyncProperty(privateHost, async (host) => {
      expect(() => parseEndpointUrl(`https://${host}/`, [])).toThrow(/is not a public address/);
      expect(await dialled(`https://${host}/`)).toEqual([]);
    }),
    runs(1000),
  );
});

test("a public address is saved and dialled, over https only", async () => {
  await fc.assert(
    fc.asyncProperty(spelt(publicV4, inUrl), async (host) => {
      expect(await dialled(parseEndpointUrl(`https://${host}/`, []))).toHaveLength(1);
      expect(() => parseEndpointUrl(`http://${host}/`, [])).toThrow(/must start with https/);
      expect(await dialled(`http://${host}/`, { allow: "127.0.0.0/8" })).toEqual([]);
    }),
    runs(300),
  );
});

test("of a name's addresses, only the public ones are dialled", async () => {
  const answer = fc.oneof(
    spelt(publicV4, [dotted, ...inIpv6]).map((address) => ({ address, isPublic: true })),
    fc.oneof(spelt(privateV4, [dotted, ...inIpv6]), privateV6).map((address) => ({ address, isPublic: false })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(answer, { minLength: 1, maxLength: 5 }), async (found) => {
      const url = parseEndpointUrl("https://hooks.example.com/", []);
      expect(await dialled(url, { answers: found.map(({ address }) => address) })).toEqual(
        found.flatMap(({ address, isPublic }) => (isPublic ? address : [])),
      );
    }),
    runs(300),
  );
});

test("an allowed network opens its own addresses, over http too, and no others", async () => {
  await fc.assert(
    fc.asyncProperty(privateV4, fc.constantFrom("http", "https"), async (number, scheme) => {
      const address = dotted(number);
      const expected = address.startsWith("10.") ? [address] : [];
      expect(await dialled(`${scheme}://${address}/`, { allow: "10.0.0.0/8" })).toEqual(expected);
      expect(await dialled(`${scheme}://name.example/`, { allow: "10.0.0.0/8", answers: [address] })).toEqual(expected);
    }),
    runs(300),
  );
});
