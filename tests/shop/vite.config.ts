import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { api } from "./server/api.ts";

export default defineConfig({
  plugins: [react(), api()],
  server: { host: "127.0.0.1" },
  preview: { host: "127.0.0.1" },
  build: { sourcemap: true },
});
