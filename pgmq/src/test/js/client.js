// Every call of pgmq-js, against the database whose URL is the argument.
const assert = require("node:assert/strict");
const { Pgmq } = require("pgmq-js");

async function main(connectionString) {
  const pgmq = await Pgmq.new({ connectionString, ssl: false, max: 2 }, { skipExtensionCreation: true });
  const { queue, msg } = pgmq;

  await queue.create("orders");
  await queue.createUnlogged("fast");
  const listed = (await queue.list()).map((q) => [q.name, q.isUnlogged]);
  assert.deepEqual(listed, [["jobs", false], ["orders", false], ["fast", true]]);

  assert.equal(await msg.send("orders", { n: 1, text: "naïve 🚂" }), 1);
  assert.deepEqual(await msg.sendBatch("orders", [2, 3, 4, 5, 6, 7].map((n) => ({ n }))), [2, 3, 4, 5, 6, 7]);
  assert.equal(await msg.send("orders", { n: 8 }, 600), 8);

  const first = await msg.read("orders", 30);
  assert.deepEqual([first.msgId, first.readCount, first.message], [1, 1, { n: 1, text: "naïve 🚂" }]);
  assert.ok(first.vt - first.enqueuedAt >= 30_000);
  assert.deepEqual((await msg.readBatch("orders", 30, 2)).map((m) => m.msgId), [2, 3]);
  assert.deepEqual((await msg.pop("orders")).message, { n: 4 });

  assert.equal(await msg.archive("orders", 1), true);
  assert.deepEqual(await msg.archiveBatch("orders", [1, 2]), [2]);
  assert.equal(await msg.delete("orders", 3), true);
  assert.deepEqual(await msg.deleteBatch("orders", [3, 5]), [5]);
  // It gives set_vt no types, so PostgreSQL cannot choose among the four forms. The same happens on PGMQ 1.12.
  await assert.rejects(msg.setVt("orders", 6, 30), { code: "42725" });

  const metrics = await queue.getMetrics("orders");
  assert.deepEqual([metrics.queueName, metrics.queueLength, metrics.totalMessages], ["orders", 3, 8]);
  assert.equal((await queue.getAllMetrics()).length, 3);

  await queue.purge("orders");
  assert.equal(await msg.read("orders", 30), undefined);
  await queue.detachArchive("orders");
  await queue.drop("orders");
  await assert.rejects(msg.send("orders", {}), { code: "42P01" });

  await msg.send("jobs", { from: "JavaScript" });
  await pgmq.close();
}

main(process.argv[2]);
