import { cleanup, configure } from "@testing-library/react";
import { afterEach, beforeEach, vi } from "vitest";
import { followComputers } from "../api/calls";
import { engine } from "./engine";
import { connected } from "./fixtures";

vi.mock("../api/backend", () => import("./engine"));

Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
// Long enough for a loaded machine.
configure({ asyncUtilTimeout: 20_000 });

followComputers();
beforeEach(() => engine.list(connected("local")));

afterEach(() => {
  cleanup();
  engine.reset();
});
