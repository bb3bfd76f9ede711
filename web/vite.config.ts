import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses work below a proxy's path too.
  base: "./",
  build: {
    // The node's content security policy refuses data: URLs.
    assetsInlineLimit: 0,
    // Of the libraries in the bundle.
    license: { fileName: "licenses.md" },
  },
});
