import { cleanup, configure } from "@testing-library/react";
import { afterEach, vi } from "vitest";
import { engine } from "./engine";

vi.mock("../api/backend", () => import("./engine"));

Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
// Long enough for a loaded machine.
configure({ asyncUtilTimeout: 20_000 });

afterEach(() => {
  cleanup();
  engine.reset();
});
