#!/usr/bin/env node
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

createServer(async (request, response) => {
  console.log((await text(request)).trim());
  response.writeHead(201).end();
}).listen(Number(process.argv[2]), "127.0.0.1", () => console.log("listening"));
