import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  // The app's icon lives outside this folder.
  server: { port: 5173, strictPort: true, fs: { allow: [".", "../icons"] } },
  // The page is read from the binary, not downloaded, so one bundle is the quickest to start.
  build: { target: ["safari16", "chrome111"], chunkSizeWarningLimit: 1000, reportCompressedSize: false },
  test: { environment: "happy-dom", setupFiles: "src/testing/setup.ts", testTimeout: 60_000, maxWorkers: 2 },
});
