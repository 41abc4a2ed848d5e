import { DataFolder, restoreBackup } from '@countersign/workspace';
import { withDatabase } from './database';
import { loadServer } from './installation';

export async function restore(file: string): Promise<{ dataFolder: string; createdAt: string }> {
  const folder = new DataFolder();
  const { createdAt } = await restoreBackup(file, folder, async (unpacked, manifest) => {
    const { restoreDatabase } = await loadServer();
    await withDatabase(folder, (url) => restoreDatabase(url, unpacked, manifest.createdAt));
  });
  return { dataFolder: folder.root, createdAt };
}
