import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses work below a proxy's path too.
  base: "./",
  // The node's content security policy refuses data: URLs.
  build: { assetsInlineLimit: 0 },
});
