// A chat client's part, in the browser: the official MCP client and the official AppBridge.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport, getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";

// What the specification has a host enforce on a page that declares no outside domain.
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";
const info = { name: "card-check", version: "1" };
const client = new Client(info);
const connected = client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)));
let bridge;

async function call(name, args) {
  await connected;
  return client.callTool({ name, arguments: args });
}

// Calls a tool as the model would, and shows its card in place of the last one.
async function show(name, args, { toolCalls = true, takesMessages = true, textOnly = false, changes } = {}) {
  const result = await call(name, args);
  Object.assign(result.structuredContent, changes);
  const tool = (await client.listTools()).tools.find((each) => each.name === name);
  const [page] = (await client.readResource({ uri: getToolUiResourceUri(tool) })).contents;
  await bridge?.teardownResource({});
  await bridge?.close();
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.csp = POLICY;
  frame.style = "display: block; width: 100%; height: 0; border: 0";
  document.body.replaceChildren(frame);
  document.body.style.paddingTop = "12px";
  const capabilities = { message: { text: {} }, ...(toolCalls && { serverTools: {} }) };
  bridge = new AppBridge(toolCalls ? client : null, info, capabilities, { hostContext: { theme: "light" } });
  host.messages = [];
  bridge.onmessage = async ({ content }) => {
    if (takesMessages) host.messages.push(content[0].text);
    return { isError: !takesMessages };
  };
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  const initialized = new Promise((resolve, reject) => {
    bridge.oninitialized = resolve;
    setTimeout(reject, 60_000, new Error("The card never finished its handshake."));
  });
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = page.text;
  await initialized;
  await bridge.sendToolInput({ arguments: args });
  await bridge.sendToolResult(textOnly ? { content: result.content } : result);
  return result.structuredContent;
}

// Calls a tool with the card off the screen, where it does not check by itself.
async function callUnseen(name, args) {
  document.body.style.paddingTop = "200vh";
  await new Promise((resolve) => setTimeout(resolve, 500));
  return (await call(name, args)).structuredContent;
}

function setTheme(theme) {
  document.documentElement.style.colorScheme = theme;
  bridge.setHostContext({ theme });
}

const host = (window.host = { call, callUnseen, show, setTheme, messages: [] });
