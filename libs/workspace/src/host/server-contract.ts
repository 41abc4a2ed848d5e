/** A worker takes jobs, a server takes requests, and by default a server does both. */
export type ProcessRole = 'server' | 'worker' | 'server and worker';

/** What the command hands to the server bundle, which it loads only to serve. */
interface ServerOptions {
  dataFolder: string;
  databaseUrl: string;
  /** Whether other processes, with other data folders, may use the database too. */
  sharesDatabase: boolean;
  role: ProcessRole;
  host: string;
  /** 0 picks a free port. When the port is taken, starting rejects with Node's `EADDRINUSE` error. */
  port: number;
  token: string;
  /** The folder of the Action Center's static files. */
  webRoot: string;
  version: string;
}

interface StartedServer {
  url: string;
  /** Resolves when the others took this process for dead. It can no longer write, and must end. */
  expelled: Promise<void>;
  /** Where others can take over: takes no more jobs, and lets what is under way end first. */
  drain(cutShort: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export type StartServer = (options: ServerOptions) => Promise<StartedServer>;

/** Loads the tables of an unpacked backup into an empty database, and migrates it forward. */
export type RestoreDatabase = (databaseUrl: string, unpacked: string, createdAt: string) => Promise<void>;

export interface ServerBundle {
  startServer: StartServer;
  restoreDatabase: RestoreDatabase;
}
