// All that a browser game needs to reach the server. From another origin, give the whole address
// here and start the server with --allow-origin.
const ADDRESS = "/mcp";
const TIMEOUT_SECONDS = 30; // then a request fails with a TimeoutError

/** The server said no, and changed nothing. `message` says why, in the player's language. */
export class Refused extends Error {}

async function request(method, params, moreSeconds = 0) {
  const response = await fetch(ADDRESS, {
    method: "POST",
    headers: { "Content-Type": "application/json", Accept: "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    signal: AbortSignal.timeout(1000 * (TIMEOUT_SECONDS + moreSeconds)),
  });
  const { result, error } = await response.json();
  if (!result) throw new Refused(error?.message ?? response.statusText);
  return result;
}

/** Calls a tool and returns its reply. `npc` is whom the player is dealing with, and
 * `moreSeconds` is the time that a model may take over the answer. */
export async function call(name, args = {}, npc = undefined, moreSeconds = 0) {
  const params = { name, arguments: args, _meta: { "npc-tasks/npc": npc } };
  const { structuredContent: reply, isError } = await request("tools/call", params, moreSeconds);
  if (isError) throw new Refused(reply.message);
  return reply;
}

/** The arguments of each tool that this world offers, by the tool's name. */
export async function listTools() {
  const { tools } = await request("tools/list", {});
  return Object.fromEntries(tools.map((tool) => [tool.name, tool.inputSchema.properties ?? {}]));
}
