import { serve } from "@hono/node-server";
import { Hono } from "hono";

const app = new Hono();
app.post("/jobs", async (context) => {
  const { input } = await context.req.json();
  return context.json({ id: input.id, state: "queued" }, 202);
});

serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 }, ({ port }) => {
  console.log(`ready at http://127.0.0.1:${port}`);
});
