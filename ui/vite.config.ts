import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const version = /^version = "(.+)"/m.exec(readFileSync("../Cargo.toml", "utf8"))?.[1];

export default defineConfig({
  plugins: [react()],
  define: { "import.meta.env.VERSION": JSON.stringify(version) },
  clearScreen: false,
  // The app's icon lives outside this folder.
  server: { port: 5173, strictPort: true, fs: { allow: [".", "../icons"] } },
  // The page is read from the binary, not downloaded, so one bundle is the quickest to start.
  build: { target: ["safari16", "chrome111"], chunkSizeWarningLimit: 1000, reportCompressedSize: false },
  test: { environment: "happy-dom", setupFiles: "src/testing/setup.ts", testTimeout: 60_000, maxWorkers: 2 },
});
