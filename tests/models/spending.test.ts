import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { isRefusal } from "../../extensions/pi-brain/core/models/run.ts";
import { collaborate } from "../../extensions/pi-brain/operations/personas/collaborate.ts";
import { cancelTask, enqueue, retryTask } from "../../extensions/pi-brain/operations/tasks/queue.ts";
import { readTasks } from "../../extensions/pi-brain/store/tasks/tasks.ts";
import { Folder, makeHome } from "../support/home.ts";
import { call } from "../support/model.ts";
import { configure, hang, modelForCli, promptOf } from "../support/model-work.ts";

const tasksOf = (home) => readTasks(home).tasks;

/** A home with queued tasks, and a way to run them on a scripted model. */
async function queued(amount, config = "") {
  const home = configure(await makeHome(), config);
  for (let index = 0; index < amount; index++)
    await enqueue(home.context(), { scope: "shop", operation: "agent", description: `Job ${index}` });
  const { model, env } = await modelForCli();
  return { home, model, run: (...words) => home.cliAsync("run-tasks", ...words, env) };
}

describe("a task", () => {
  it("adds no more than its cap, and is stopped if it goes on trying", async () => {
    const { home, model, run } = await queued(1);
    let notes = 0;
    model.otherwise = () => Array.from({ length: 12 }, () => call("brain_capture", { note: `Note ${++notes}` }));
    await run();
    expect(home.json("tend").items.filter(({ summary }) => summary.startsWith("Note"))).toHaveLength(20);
    expect([model.requests.length, tasksOf(home)[0].error]).toEqual([3, expect.stringContaining("20 writes")]);
  });

  it("makes one draft, whether the model ends in silence or the provider fails after it", async () => {
    const { home, model, run } = await queued(2);
    const draft = (title) => call("brain_draft", { kind: "adr", scope: "shop", title });
    model.replies = [draft("Clay"), "", draft("Ash"), { status: 500 }, draft("Ash"), "Done."];
    expect((await run()).out).toContain("2 completed");
    expect(readdirSync(home.path("wiki/shop/ai-suggestions/adrs"))).toEqual(["ash.md", "clay.md"]);
    expect(tasksOf(home)[0].output).toBe("Added wiki/shop/ai-suggestions/adrs/clay.md.");
  });

  it.each(["SIGINT", "SIGKILL"])("makes no second draft when it is resumed after %s", async (signal) => {
    const { home, model, run } = await queued(1);
    const draft = call("brain_draft", { kind: "adr", scope: "shop", title: "Clay" });
    model.replies = [draft, hang, draft, "Done."];
    const running = run();
    await expect.poll(() => model.requests.length, { timeout: 60_000 }).toBe(2);
    process.kill(tasksOf(home)[0].worker.pid, signal);
    await running;
    expect((await run()).out).toContain("1 completed");
    expect(promptOf(model.requests[2])).toContain("An earlier attempt added wiki/shop/ai-suggestions/adrs/clay.md");
    expect(readdirSync(home.path("wiki/shop/ai-suggestions/adrs"))).toEqual(["clay.md"]);
  });

  it("still asks after a commit has loosened autonomy_trust, until the person agrees", async () => {
    const { home, model, run } = await queued(1, "autonomy_trust: ask");
    home.write({ "brain.config.yml": home.read("brain.config.yml").replace("\nautonomy_trust: ask", "") }).commit();
    expect((await run()).all).toMatch(/waits for your yes.*autonomy_trust.agent: notify/s);
    expect(model.requests).toEqual([]);
    await run("--yes");
    await enqueue(home.context(), { scope: "shop", operation: "agent", description: "Next" });
    expect((await run()).out).toContain("1 completed");
  });

  it("waits, in a large batch, for a yes to the estimate, as a large panel does", async () => {
    const { home, model, run } = await queued(26);
    expect(await run()).toMatchObject({ code: 2, err: expect.stringMatching(/26 tasks takes about 520,000 tokens.*--yes/) });
    await expect(collaborate(home.context(), { scope: "shop", task: "Hot kiln. ".repeat(9000) })).rejects.toThrow(
      "4 personas takes about 530,000 tokens",
    );
    expect(model.requests).toEqual([]);
  });

  it("stops at the budget, and leaves the others pending", async () => {
    const { home, model, run } = await queued(2, "work_max_tokens: 1000");
    model.otherwise = call("ls");
    expect((await run()).all).toContain("budget of 1,000 tokens");
    expect(tasksOf(home).map(({ status }) => status)).toEqual(["failed", "pending"]);
    expect(model.requests.length).toBeLessThan(12);
  });

  it.each([
    [401, 1, 0, /refused scripted\/main: 401.*Bad news/],
    [500, 6, 2, /seems to be down.*Bad news/],
  ])("waits with the rest when the provider answers %i", async (status, calls, failed, message) => {
    const { home, model, run } = await queued(12);
    model.otherwise = { status, message: "Bad news" };
    expect(await run()).toMatchObject({ code: 2, all: expect.stringMatching(message) });
    expect(tasksOf(home).filter((task) => task.status === "pending" && task.attempts === 0)).toHaveLength(12 - failed);
    expect([model.requests.length, home.json("tend").items.length]).toEqual([calls, failed]);
  });

  it.each([
    ['401 {"error":{"type":"authentication_error"}}', true],
    ["OpenAI API error (402): Payment required", true],
    ["429 insufficient_quota", true],
    ["429 Rate limit reached: 401 requests", false],
    ["No answer within the time limit of 403 seconds (work_timeout_seconds).", false],
  ])("takes %j for a refusal: %s", (error, expected) => expect(isRefusal(error)).toBe(expected));

  it("needs a new yes after a teammate's retry, and so does a limit that they raised", async () => {
    const { home, model, run } = await queued(1, "work_max_turns: 2");
    await run();
    const { data: task } = await enqueue(home.context(), { scope: "shop", operation: "agent", description: "Loop" });
    await cancelTask(home.context(), task);
    const teammate = new Folder();
    teammate.git("clone", "-q", home.commit().root, ".");
    await retryTask(teammate.context(), task);
    teammate.write({ "brain.config.yml": teammate.read("brain.config.yml").replace("turns: 2", "turns: 4") }).commit();
    home.git("pull", "-q", teammate.root);
    model.requests = [];
    model.otherwise = call("ls");
    expect([(await run()).out, model.requests]).toEqual([expect.stringContaining("waits for your yes"), []]);

    await cancelTask(home.context(), task);
    await retryTask(home.context(), task);
    expect([(await run()).err, model.requests.length]).toEqual([expect.stringContaining("work_max_turns: 2 → 4"), 2]);
    await retryTask(home.context(), task);
    await run("--yes");
    expect(model.requests).toHaveLength(6);
  });
});

it("gives a large scan's estimate and asks, and `tasks stop` stops it", async () => {
  const home = await makeHome();
  const { model, agent, env } = await modelForCli();
  const message = { role: "user", content: "The kiln is hot.\n".repeat(150_000) };
  const entries = [
    { type: "session", id: "long", cwd: "/shop" },
    { type: "message", message },
  ];
  agent.write({ "sessions/shop/long.jsonl": entries.map((entry) => JSON.stringify(entry)).join("\n") });
  const own = { ...env, PI_BRAIN_PERSONAL: new Folder().path("own") };
  expect(await home.cliAsync("scan", "sessions", own)).toMatchObject({
    code: 2,
    err: expect.stringMatching(/about 17 calls and 650,000 tokens.*--yes/),
  });
  expect(model.requests).toEqual([]);

  model.otherwise = hang;
  const scanning = home.cliAsync("scan", "sessions", "--yes", own);
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(1);
  expect((await home.cliAsync("tasks", "stop", own)).out).toContain("Stopped");
  expect([(await scanning).all, model.requests.length]).toEqual([expect.stringContaining("cancelled"), 1]);
});
