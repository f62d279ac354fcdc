// The parts of the sign-in check that run in Node. sign_in.py names a role, and then sends it one
// JSON list a line. Each is answered with a line.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";

const job = JSON.parse(process.argv[3]);
let browser;

async function newPage(viewport) {
  const { chromium } = createRequire(import.meta.url)(job.playwright);
  browser = await chromium.launch({ executablePath: job.browser });
  const page = await browser.newPage({ ignoreHTTPSErrors: true, viewport });
  page.setDefaultTimeout(120_000);
  // The Inspector asks for web fonts. Nothing may leave the machine.
  await page.route((url) => !["localhost", "127.0.0.1"].includes(url.hostname), (route) => route.abort());
  return page;
}

// As a person would: a mistyped code first.
async function signIn(page) {
  const submit = page.getByRole("button", { name: "Sign in" });
  await page.getByLabel("Invitation code").fill("wrong");
  await page.getByLabel("The name that other players see").fill(`旅人 ${job.invitation.slice(0, 4)}`);
  await submit.click();
  await page.getByRole("alert").waitFor();
  await page.screenshot({ path: join(job.pictures, `sign-in-${process.argv[2]}.png`) });
  await page.getByLabel("Invitation code").fill(job.invitation.toLowerCase());
  await submit.click();
  await page.waitForURL((url) => url.origin !== job.url);
}

async function visit(address) {
  const page = await newPage({ width: 375, height: 700 });
  await page.goto(String(address));
  await signIn(page);
  return page.url();
}

const roles = {
  browser: () => visit,

  async proxy() {
    const pem = readFileSync(job.certificate);
    const paths = ["/cimd/callback", "/oauth/callback"];
    const document = {
      client_id: `${job.url}/client.json`,
      client_name: "By document",
      token_endpoint_auth_method: "none",
      redirect_uris: ["localhost", "127.0.0.1"].flatMap((host) => paths.map((path) => `http://${host}${path}`)),
    };
    const server = https.createServer({ key: pem, cert: pem }, (request, response) => {
      if (request.url === "/client.json") return response.end(JSON.stringify(document));
      const headers = { ...request.headers, "x-forwarded-for": request.socket.remoteAddress };
      const onward = http.request({ host: "127.0.0.1", port: job.port, path: request.url, method: request.method, headers, agent: false });
      onward.on("response", (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
      request.pipe(onward.on("error", () => response.destroy()));
    });
    await once(server.listen(new URL(job.url).port, "127.0.0.1"), "listening");
    return () => "ready";
  },

  async sdk() {
    const { Client, StreamableHTTPClientTransport, UnauthorizedError } = await import(join(job.sdk, "dist/index.mjs"));
    const callback = http.createServer((request, response) => response.end("Signed in"));
    await once(callback.listen(0, "127.0.0.1"), "listening");
    const redirectUrl = `http://127.0.0.1:${callback.address().port}/oauth/callback`;
    const kept = {};
    const authProvider = {
      redirectUrl,
      clientMetadataUrl: job.document ?? undefined,
      clientMetadata: { client_name: "TypeScript SDK", redirect_uris: [redirectUrl] },
      redirectToAuthorization: async (address) => (kept.back = await visit(address)),
    };
    for (const key of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
      authProvider[key] = () => kept[key];
      authProvider[`save${key[0].toUpperCase()}${key.slice(1)}`] = (value) => (kept[key] = value);
    }
    const transport = () => new StreamableHTTPClientTransport(new URL(`${job.url}/mcp`), { authProvider });
    const newClient = () => new Client({ name: "check", version: "1" });
    const first = transport();
    await assert.rejects(newClient().connect(first, { timeout: 300_000 }), UnauthorizedError);
    await first.finishAuth(new URL(kept.back).searchParams);
    const client = newClient();
    await client.connect(transport());
    return async (name, args) => {
      kept.tokens.access_token = "expired"; // so that every call renews the sign-in
      return (await client.callTool({ name, arguments: args })).structuredContent;
    };
  },

  async inspector() {
    const page = await newPage({ width: 1400, height: 1300 });
    const button = (name) => page.getByRole("button", { name, exact: true });
    const editors = page.locator(".ace_editor:visible");
    await page.goto(job.page);
    await page.getByRole("switch", { name: /^Connect/ }).click({ force: true });
    await signIn(page);
    await page.getByText("Tools", { exact: true }).first().click();
    await button("Close monitoring sidebar").click();
    return async (tool, args) => {
      await button(tool).click();
      await button("Execute Tool").waitFor();
      await page.getByRole("switch", { name: "Edit as JSON" }).setChecked(true, { force: true });
      await editors.first().click();
      await page.keyboard.press("ControlOrMeta+A");
      await page.keyboard.insertText(JSON.stringify(args));
      await button("Execute Tool").click();
      await page.getByText(/"status": ?"/).first().waitFor();
      const shown = await editors.evaluateAll((all) => all.map((each) => each.env.editor.getValue()));
      return JSON.parse(shown.find((text) => text.includes('"next"')));
    };
  },
};

try {
  const answer = await roles[process.argv[2]]();
  for await (const line of createInterface({ input: process.stdin })) console.log(JSON.stringify(await answer(...JSON.parse(line))));
} catch (error) {
  await browser?.contexts()[0].pages()[0].screenshot({ path: join(job.pictures, "failure.png") });
  throw error;
} finally {
  await browser?.close();
}
process.exit();
