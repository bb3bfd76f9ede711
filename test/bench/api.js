import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";

/** Gives `call(method, path, body)`. It uses node:http, because fetch would take more of the subject's CPU. */
export function connect(scope, api, headers = {}) {
  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  scope.defer(() => agent.destroy());
  return async (method, path, body) => {
    const response = await new Promise((resolve, reject) => {
      const options = { method, agent, headers: { ...headers, "content-type": "application/json" } };
      request(api + path, options, resolve)
        .on("error", reject)
        .end(JSON.stringify(body));
    });
    const answer = await text(response);
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${response.statusCode} ${answer}`);
    return JSON.parse(answer);
  };
}
