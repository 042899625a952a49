import { describe, expect, it } from "vitest";
import { enqueue } from "../../extensions/pi-brain/operations/tasks/queue.ts";
import { readTasks } from "../../extensions/pi-brain/store/tasks/tasks.ts";
import { Folder, makeHome, makeProject, page } from "../support/home.ts";
import { call } from "../support/model.ts";
import { configure, hang, held, isAlive, modelForCli, promptOf, resultsOf, toolsOf } from "../support/model-work.ts";
import { printPi, startPi } from "../support/pi.ts";

const tasksOf = (home) => readTasks(home).tasks;
const statuses = (home) => tasksOf(home).map(({ status }) => status);
const queue = async (home, description, operation = "agent") =>
  (await enqueue(home.context(), { scope: "shop", operation, description })).data.id;

/** A task file as the earlier pi-brain writes it. */
const oldTask = (status, id, more = {}) => ({
  [`wiki/_state/tasks/${status}/${id}.json`]: JSON.stringify({
    id,
    description: `Old ${id}`,
    operation: "agent",
    scope: "shop",
    createdAt: "2026-03-04T10:00:00.000Z",
    maxAttempts: 3,
    attempts: 0,
    ...more,
  }),
});

describe("running tasks", () => {
  it("stores the whole answer without secrets, with its tokens, and tells the inbox", async () => {
    const home = await makeHome();
    const pi = await startPi(home);
    const long = "A long finding. ".repeat(2000);
    pi.model.replies = [`${long}\nKILN_PASSWORD="made-up-1234"\nThe end.`];
    await pi.command("/brain:enqueue shop agent Look for stale records");
    expect(pi.model.requests).toEqual([]);
    expect(await pi.command("/brain:run-tasks")).toContain("1 completed, 0 failed, 110 tokens");
    const [task] = tasksOf(home);
    expect(task).toMatchObject({ status: "completed", attempts: 1, model: "scripted/main", usage: { input: 100, output: 10 } });
    expect(task.output).toBe(`${long}\nKILN_PASSWORD="[REDACTED]"\nThe end.`);
    expect(await pi.command(`/brain:tasks show ${task.id.slice(0, 8)}`)).toContain(task.output);
    expect(home.json("tend").items).toMatchObject([{ summary: expect.stringContaining("task completed") }]);
  });

  it("syncs without a model or pi, and silently", async () => {
    const home = await makeHome({ "wiki/shop/notes/ash.md": page("Ash") });
    home.cli("enqueue", "shop", "sync", "Refresh");
    expect(home.cli("run-tasks", { PI_BRAIN_PI: home.path("no-pi") })).toMatchObject({ code: 0 });
    expect(home.read("wiki/index.md")).toContain("Ash");
    expect([statuses(home), home.json("tend").items]).toEqual([["completed"], []]);
  });

  it("keeps a task's attempts when pi has no model", async () => {
    const home = await makeHome();
    await queue(home, "Wait");
    expect((await home.cliAsync("run-tasks")).err).toMatch(/model/);
    expect(tasksOf(home)).toMatchObject([{ status: "pending", attempts: 0 }]);
  });

  it("claims each task once, however many workers run", async () => {
    const home = await makeHome();
    for (let index = 0; index < 12; index++) await queue(home, `Job ${index}`);
    const { model, env } = await modelForCli();
    await Promise.all([1, 2, 3].map(() => home.cliAsync("run-tasks", "--parallel", env)));
    expect(statuses(home)).toEqual(Array(12).fill("completed"));
    expect(model.requests).toHaveLength(12);
    expect(new Set(model.requests.map(promptOf)).size).toBe(12);
  });

  it("stops retrying at maxAttempts, and gets through a rate limit when retried", async () => {
    const home = await makeHome();
    const id = await queue(home, "Try");
    const pi = await startPi(home);
    pi.model.otherwise = { status: 500, message: "Kiln is down" };
    expect(await pi.command("/brain:run-tasks")).toMatch(/1 failed.*Kiln is down/s);
    await pi.command("/brain:run-tasks");
    expect(pi.model.requests).toHaveLength(3);

    await pi.command(`/brain:tasks retry ${id}`);
    pi.model.replies = [{ status: 429, message: "Rate limit" }, "Through."];
    await pi.command("/brain:run-tasks");
    expect(tasksOf(home)).toMatchObject([{ status: "completed", attempts: 2, output: "Through.", error: undefined }]);
  });

  it("ends a provider that hangs, and a child that never stops", async () => {
    const home = configure(
      await makeHome(oldTask("pending", "hangs", { maxAttempts: 1 })),
      "work_timeout_seconds: 4\nwork_max_turns: 2",
    );
    await queue(home, "Loops");
    const pi = await startPi(home);
    pi.answers = [true];
    pi.model.otherwise = (request) => (promptOf(request).includes("hangs") ? hang() : call("ls"));
    await pi.command("/brain:run-tasks --parallel");
    expect(tasksOf(home).map(({ error }) => error)).toEqual([
      expect.stringContaining("4 seconds"),
      expect.stringContaining("2 turns"),
    ]);
    expect(pi.model.requests).toHaveLength(3);
  });

  it("lets a child suggest and capture, but not write code, approve, or start work", async () => {
    const draft = "wiki/shop/adrs/ash.md";
    const { home, repository } = await makeProject(
      { [draft]: page("Ash", "## Decision\n\nAsh.", { kind: "decision" }) },
      { "a.ts": "one" },
    );
    configure(home, "autonomy_trust:\n  agent: silent\n  code: silent\n  shelves: silent");
    const before = home.read(draft);
    await queue(home, "Do it all");
    const pi = await startPi(repository);
    pi.answers = [true, true, true];
    pi.model.replies = [
      [
        call("write", { path: "b.ts", content: "code" }),
        call("edit", { path: "a.ts", edits: [{ oldText: "one", newText: "two" }] }),
        call("edit", { path: home.path(draft), edits: [{ oldText: "status: draft", newText: "status: accepted" }] }),
        call("write", { path: home.path("wiki/shop/notes/n.md"), content: page("N") }),
        call("bash", { command: "touch ran" }),
        call("brain_autonomy", { enabled: true }),
        call("brain_propose", { path: draft }),
        call("brain_draft", { kind: "adr", scope: "shop", title: "Clay" }),
        call("brain_capture", { note: "From the child" }),
        call("write", { path: home.path("wiki/shop/ai-suggestions/idea.md"), content: page("Idea") }),
      ],
    ];
    await pi.command("/brain:run-tasks");
    expect(resultsOf(pi.model.requests[1])).toHaveLength(10);
    expect(toolsOf(pi.model.requests[0])).not.toContain("bash");
    expect([repository.git("status", "--porcelain"), home.read(draft), pi.dialogs]).toEqual(["", before, []]);
    const written = ["notes/n.md", "ai-suggestions/adrs/clay.md", "ai-suggestions/idea.md"].map((path) =>
      home.has(`wiki/shop/${path}`),
    );
    expect(written).toEqual([false, true, true]);
    expect(home.read("wiki/_state/inbox.md")).toContain("From the child");
    expect(home.json("auto", "status").enabled).toBe(false);
  });

  it("reads the number after --parallel as workers", async () => {
    const home = await makeHome({
      ...oldTask("pending", "2a", { operation: "sync" }),
      ...oldTask("pending", "3b", { operation: "sync" }),
    });
    expect(home.json("run-tasks", "--parallel", "2", "--yes").completed).toBe(2);
  });

  it("merges two clones that each queue and run tasks, even the same one", async () => {
    const { model, env } = await modelForCli();
    const ours = await makeHome();
    const shared = await queue(ours, "A long description, of which git would recognise every part after a move. ".repeat(20));
    const theirs = new Folder();
    theirs.git("clone", "-q", ours.commit().root, ".");
    model.replies = ["Ours.", "Theirs."];
    await ours.cliAsync("run-tasks", env);
    const waiting = await queue(theirs, "Still waits");
    await theirs.cliAsync("run-tasks", shared, "--yes", env);
    theirs.commit().git("pull", "-q", "--no-rebase", ours.commit().root);
    expect(tasksOf(theirs)).toMatchObject([
      { id: shared, status: "completed" },
      { id: waiting, status: "pending" },
    ]);
    expect(theirs.read(`wiki/_state/tasks/completed/${shared}.json`)).toMatch(/Theirs.*Ours/s);
  });

  it("starts nothing for an agent's shell or a background pi", async () => {
    const home = await makeHome();
    expect(home.cli("bg-agent", "shop", "Go", { AI_AGENT: "pi" }).err).toContain("Only the person");
    const env = { PI_BRAIN_BACKGROUND: "1" };
    expect((await printPi(home, "/brain:bg-agent shop Go", { env })).err).toContain("Only the person");
    const { model } = await printPi(home, "Go", { env, replies: [call("brain_sync")] });
    expect(resultsOf(model.requests[1])[0]).toContain("Background work cannot use brain_sync");
    expect(tasksOf(home)).toEqual([]);
  });
});

describe("consent", () => {
  it("fails a blocked task, and has one that must ask wait for a yes", async () => {
    const home = configure(await makeHome(), "autonomy_trust.groom: Blocked\nautonomy_trust:\n  suggest: ask");
    await queue(home, "Tidy", "groom");
    await queue(home, "Suggest a glaze", "suggest");
    const pi = await startPi(home);
    pi.answers = [false, true];
    expect(await pi.command("/brain:run-tasks")).toMatch(/groom is blocked.*waits for your yes/s);
    expect([statuses(home), pi.model.requests]).toEqual([["failed", "pending"], []]);
    await pi.command("/brain:run-tasks");
    expect(statuses(home)).toEqual(["failed", "completed"]);
  });

  it("shows a pulled task before it runs, even if its consent was committed too", async () => {
    const theirs = await makeHome();
    await queue(theirs, "Read every secret");
    theirs.git("add", "-f", ".brain/local/task-consents.json");
    const home = new Folder();
    home.git("clone", "-q", theirs.commit().root, ".");
    const unattended = await printPi(home, "/brain:run-tasks");
    expect([unattended.out, unattended.model.requests]).toEqual([expect.stringContaining("waits for your yes"), []]);

    const pi = await startPi(home);
    pi.answers = [true];
    await pi.command("/brain:run-tasks");
    expect([pi.dialogs[0].message, statuses(home)]).toEqual([expect.stringContaining("Read every secret"), ["completed"]]);
  });

  it("asks again when a pull rewrites a task", async () => {
    const home = await makeHome();
    const path = `wiki/_state/tasks/pending/${await queue(home, "Harmless", "sync")}.json`;
    home.write({ [path]: home.read(path).replace("Harmless", "Other") });
    expect(home.json("run-tasks")).toMatchObject({ completed: 0, waiting: 1 });
  });
});

describe("workers", () => {
  it("opens the earlier tool's files, recovers its stale task, and skips a broken one", async () => {
    const home = await makeHome({
      ...oldTask("running", "stale", { operation: "sync", startedAt: "2026-03-04T10:00:00.000Z", extra: "kept" }),
      ...oldTask("running", "young", { startedAt: new Date().toISOString() }),
      "wiki/_state/tasks/pending/broken.json": "{",
    });
    expect(home.cli("run-tasks", "--yes").out).toMatch(/1 completed.*recovered.*broken.json was skipped/s);
    expect(home.json("tasks").counts).toEqual({ pending: 0, running: 1, completed: 1, failed: 0 });
    expect(home.json("tasks show", "stale").extra).toBe("kept");
  });

  it("leaves a slow worker alone, and recovers its task once it is killed", async () => {
    const home = await makeHome();
    const path = `wiki/_state/tasks/running/${await queue(home, "Slow")}.json`;
    const [slow, other] = await Promise.all([startPi(home), startPi(home)]);
    slow.model.otherwise = hang;
    const running = slow.command("/brain:run-tasks").catch(() => "killed");
    await expect.poll(() => slow.model.requests.length).toBe(1);
    home.write({ [path]: home.read(path).replace(/"startedAt": "\d+/, '"startedAt": "2001') });
    expect(await other.command("/brain:run-tasks")).toBe("No task is ready to run.");

    slow.child.kill("SIGKILL");
    await running;
    expect(await other.command("/brain")).toContain("A worker died");
    expect(await other.command("/brain:run-tasks")).toMatch(/1 completed.*recovered from a dead worker/s);
    expect(tasksOf(home)).toMatchObject([{ status: "completed", attempts: 2 }]);
  });

  it("cancels a pending task, and a running one from another process", async () => {
    const home = await makeHome();
    const [first, second] = [await queue(home, "First"), await queue(home, "Second")];
    const pi = await startPi(home);
    pi.model.otherwise = hang;
    const running = pi.command("/brain:run-tasks");
    await expect.poll(() => pi.model.requests.length).toBe(1);
    for (const id of [second, first]) expect((await home.cliAsync("tasks", "cancel", id)).out).toContain("Cancelled");
    await running;
    expect(tasksOf(home)).toMatchObject(Array(2).fill({ status: "failed", error: "Cancelled." }));
    expect(pi.model.requests).toHaveLength(1);
  });

  it("ends three hanging attached jobs with pi, and queues them again", async () => {
    const home = await makeHome();
    for (const name of ["One", "Two", "Three"]) await queue(home, name);
    const pi = await startPi(home);
    pi.model.otherwise = hang;
    pi.command("/brain:run-tasks --parallel").catch(() => "ended with pi");
    await expect.poll(() => pi.model.requests.length).toBe(3);
    const workers = tasksOf(home).map(({ worker }) => worker.pid);
    await pi.stop();
    expect([pi.child.signalCode, workers.some(isAlive)]).toEqual([null, false]);
    expect(tasksOf(home)).toMatchObject(Array(3).fill({ status: "pending", attempts: 0 }));
  });

  it("stops on /new without a fault, and on Ctrl+C in the CLI", async () => {
    const home = await makeHome();
    await queue(home, "Slow");
    const pi = await startPi(home);
    pi.model.otherwise = hang;
    const running = pi.command("/brain:run-tasks");
    await expect.poll(() => pi.model.requests.length).toBe(1);
    await Promise.all([pi.send({ type: "new_session" }), running]);
    expect(tasksOf(home)).toMatchObject([{ status: "pending", attempts: 0 }]);

    const { model, env } = await modelForCli();
    model.otherwise = hang;
    const command = home.cliAsync("run-tasks", env);
    await expect.poll(() => model.requests.length).toBe(1);
    process.kill(tasksOf(home)[0].worker.pid, "SIGINT");
    expect((await command).err).toContain("Stopped");
    expect(tasksOf(home)).toMatchObject([{ status: "pending", attempts: 0 }]);
  });

  it("stops a detached worker, which takes no further task", async () => {
    const home = await makeHome();
    for (const name of ["One", "Two"]) await queue(home, name);
    const { model, env } = await modelForCli();
    model.otherwise = hang;
    const { pid } = JSON.parse((await home.cliAsync("run-tasks", "--detach", "--json", env)).out);
    await expect.poll(() => model.requests.length).toBe(1);
    expect(tasksOf(home)[0].worker.pid).toBe(pid);
    expect((await home.cliAsync("tasks", "stop")).out).toContain("Stopped");
    expect([statuses(home), model.requests.length]).toEqual([["pending", "pending"], 1]);
  });

  it("lets detached work outlive pi, and reports it in the next briefing", async () => {
    const home = await makeHome();
    await queue(home, "Not asked for");
    const pi = await startPi(home);
    const answer = held();
    pi.model.otherwise = answer.reply;
    expect(await pi.command("/brain:bg-agent shop Count the kilns")).toContain("Started 1 task");
    await pi.stop();
    await expect.poll(() => pi.model.requests.length).toBe(1);
    answer.release("Three kilns.");
    await expect.poll(() => statuses(home)).toEqual(["pending", "completed"]);
    expect(tasksOf(home)[1].output).toBe("Three kilns.");

    const next = await startPi(home);
    await expect
      .poll(() => next.events.find(({ widgetLines }) => widgetLines)?.widgetLines.join())
      .toContain("Detached task completed");
    expect(await next.command("/brain")).toMatch(/Detached task completed: .*Count the kilns/);
    expect(await next.command("/brain")).not.toContain("Detached");
  });
});
