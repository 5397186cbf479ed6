import { expect, test } from "vitest";
import { forwardPort, openLink } from "../../testing/engine";
import { openAddress } from "./open";

test.each([
  ["local", "http://localhost:3000/a", undefined, "http://localhost:3000/a"],
  ["ssh:box", "http://localhost:3000/a?b#c", 3000, "http://localhost:40000/a?b#c"],
  ["ssh:box", "https://app.localhost/", 443, "https://app.localhost:40000/"],
  ["ssh:box", "http://[::1]:8080/", 8080, "http://127.0.0.1:40000/"],
  ["ssh:box", "http://0.0.0.0/", 80, "http://127.0.0.1:40000/"],
  ["ssh:box", "http://localhost.example:3000/", undefined, "http://localhost.example:3000/"],
])("on %s, %s forwards %s and opens %s", async (computer, address, port, opened) => {
  forwardPort.mockClear().mockResolvedValue(40000);
  await openAddress(computer, address);
  expect(forwardPort.mock.calls).toEqual(port ? [[computer, port]] : []);
  expect(openLink).toHaveBeenLastCalledWith(opened);
});
