import { expect, test } from "vitest";
import { aThread } from "../testing/fixtures";
import type { Scope } from "./entries";
import { groupsFor } from "./groups";

const threads = Array.from({ length: 40 }, (_, usedAt) =>
  aThread({ id: `${usedAt}`, title: `T${usedAt}`, folder: "/Café", usedAt }),
);
const shown = (query: string, scope?: Scope) =>
  groupsFor(query, scope, threads, []).filter(({ entries }) => entries.length > 0);

test("a project's name finds its newest threads, the way to all of them, and a new thread there", () => {
  const entries = shown("cafe").flatMap(({ entries }) => entries);
  expect(entries.map(({ label }) => label).join()).toBe(
    "T39,T38,T37,T36,T35,All 40 threads in Café,New thread in Café",
  );
  const scope = entries.find(({ scope }) => scope)?.scope;
  expect(shown("", scope)[0]?.gap).toBe("Only the first 30 threads are shown.");
  expect(shown("t0", scope)[0]).toMatchObject({ entries: [{ label: "T0", at: 0 }], gap: undefined });
});
