// The page's side of MCP Apps: JSON-RPC with the parent frame.
// The official App class does the same, but would need a JavaScript build and dwarf the page.
const PROTOCOL_VERSION = "2026-01-26";
const METHOD_NOT_FOUND = -32601;
const unanswered = new Map();
let lastId = 0;

const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function request(method, params) {
  return new Promise((resolve, reject) => {
    unanswered.set(++lastId, { resolve, reject });
    post({ id: lastId, method, params });
  });
}

function adoptLook({ theme, styles } = {}) {
  const { style } = document.documentElement;
  if (theme) style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) {
    if (value) style.setProperty(name, value);
  }
}

function reportHeight() {
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  post({ method: "ui/notifications/size-changed", params: { height } });
}

async function connect(appInfo, listeners) {
  const heard = { ...listeners, "ui/notifications/host-context-changed": adoptLook };
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params, result, error } = data;
    if (!method) {
      unanswered.get(id)?.[error ? "reject" : "resolve"](error ?? result);
      unanswered.delete(id);
    } else if (id === undefined) {
      heard[method]?.(params);
    } else if (method === "ping" || method === "ui/resource-teardown") {
      post({ id, result: {} });
    } else {
      post({ id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
    }
  });
  const host = await request("ui/initialize", {
    appInfo,
    appCapabilities: { availableDisplayModes: ["inline"] },
    protocolVersion: PROTOCOL_VERSION,
  });
  adoptLook(host.hostContext);
  post({ method: "ui/notifications/initialized" });
  new ResizeObserver(reportHeight).observe(document.documentElement);
  return host.hostCapabilities;
}

// Whether the client took the words.
function sendMessage(text) {
  const sent = request("ui/message", { role: "user", content: [{ type: "text", text }] });
  return sent.then((result) => !result?.isError, () => false);
}

// Our tools send the same JSON as text, and some clients pass on only that.
function replyIn(result) {
  try {
    return result.structuredContent ?? JSON.parse(result.content[0].text);
  } catch {
    return {};
  }
}
