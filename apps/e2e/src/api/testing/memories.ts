import { Client } from 'pg';
import { mutate } from './sessions';

/** A server's memories, through the API. */
export class Memories {
  constructor(private readonly countersign) {}

  remember(projectId, text, more = {}) {
    return mutate(this.countersign, 'remember', 'RememberInput', { projectId, text, ...more }, 'id text');
  }

  import(projectId, rows) {
    const memories = rows.map((row) => ({ projectId, ...row }));
    return mutate(this.countersign, 'importMemories', 'ImportMemoriesInput', { memories });
  }

  correct(memoryId, changes) {
    return mutate(this.countersign, 'correctMemory', 'CorrectMemoryInput', { memoryId, ...changes });
  }

  forget(memoryId) {
    const fields = 'memoryIds references sessionLinks journalEntries embeddings revived { id }';
    return mutate(this.countersign, 'forgetMemory', 'MemoryInput', { memoryId }, fields);
  }

  async get(id, fields) {
    return (await this.countersign.graphql(`query ($id: ID!) { memory(id: $id) { ${fields} } }`, { id }))
      .memory;
  }

  /** The texts of the hits, in order. */
  async search(projectId, query) {
    const { searchMemories } = await this.countersign.graphql(
      'query ($input: MemorySearchInput!) { searchMemories(input: $input) { memory { text } } }',
      { input: { projectId, query } },
    );
    return searchMemories.map(({ memory }) => memory.text);
  }
}

/** Looks through every row of the database. */
export async function tablesHolding(countersign, text) {
  const client = new Client(countersign.databaseUrl);
  await client.connect();
  const { rows } = await client
    .query(
      `SELECT table_name FROM information_schema.tables WHERE table_schema IN ('public', 'pgboss')
       AND strpos(query_to_xml(format('TABLE %I.%I', table_schema, table_name), false, false, '')::text, $1) > 0`,
      [text],
    )
    .finally(() => client.end());
  return rows.map((row) => row.table_name);
}
