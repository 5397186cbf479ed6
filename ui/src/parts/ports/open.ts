import { type ComputerId, forwardPort, openLink } from "../../api/backend";
import { LOCAL } from "../../api/computers";
import { attempt } from "../refusals/attempt";

const USUAL_PORTS: Record<string, number | undefined> = { "http:": 80, "https:": 443 };
const LOOPBACK_NAME = /(^|\.)localhost$/;
/** Servers also print the address that stands for all of a computer's own. */
const LOOPBACK_NUMBER = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/**
 * Opens a link that was printed on `computer` in the browser, and tells of a failure itself. Call it only on a click:
 * another computer's own address has its port forwarded first.
 */
export function openAddress(computer: ComputerId, url: string): Promise<void> {
  return attempt("Could not open the link", async () => openLink(await reachable(computer, url)));
}

export function openPort(computer: ComputerId, port: number): Promise<void> {
  return openAddress(computer, `http://localhost:${port}/`);
}

async function reachable(computer: ComputerId, address: string): Promise<string> {
  if (computer === LOCAL || !URL.canParse(address)) return address;
  const url = new URL(address);
  const [usualPort, isNumber] = [USUAL_PORTS[url.protocol], LOOPBACK_NUMBER.test(url.hostname)];
  if (!usualPort || !(isNumber || LOOPBACK_NAME.test(url.hostname))) return address;
  url.port = String(await forwardPort(computer, url.port ? Number(url.port) : usualPort));
  // A name stays, since a server may choose its site by it.
  if (isNumber) url.hostname = "127.0.0.1";
  return url.href;
}
