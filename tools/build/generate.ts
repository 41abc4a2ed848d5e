import { generateDocuments, generateSchemaTypes } from './codegen.ts';

await generateSchemaTypes();
// One client's mistake must not leave the other without its types.
for (const app of ['cli', 'web']) {
  await generateDocuments(app).catch((error: unknown) => {
    console.error(String(error));
    process.exitCode = 1;
  });
}
