import { expect, test, vi } from "vitest";
import { coalesce } from "./coalesce";

test("requests during a run share one further run, which begins after it", async () => {
  const finishers: (() => void)[] = [];
  const request = coalesce(() => new Promise((resolve) => finishers.push(resolve)));
  const first = request();
  await vi.waitFor(() => expect(finishers).toHaveLength(1));

  const later = [request(), request(), request()];
  await Promise.resolve();
  expect(finishers).toHaveLength(1);
  finishers[0]();
  await first;
  await vi.waitFor(() => expect(finishers).toHaveLength(2));
  finishers[1]();
  await Promise.all(later);
  expect(finishers).toHaveLength(2);
});

test("a failed run does not block the next", async () => {
  const request = coalesce(vi.fn().mockRejectedValueOnce("broken").mockResolvedValue(undefined));
  await expect(request()).rejects.toBe("broken");
  await expect(request()).resolves.toBeUndefined();
});
