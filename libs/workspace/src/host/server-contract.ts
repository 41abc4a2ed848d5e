/** What the command hands to the server bundle, which it loads only to serve. */
export interface ServerOptions {
  dataFolder: string;
  databaseUrl: string;
  host: string;
  /** 0 picks a free port. When the port is taken, starting rejects with Node's `EADDRINUSE` error. */
  port: number;
  token: string;
  /** The folder of the Action Center's static files. */
  webRoot: string;
  version: string;
}

export interface StartedServer {
  url: string;
  close(): Promise<void>;
}

export type StartServer = (options: ServerOptions) => Promise<StartedServer>;

/** Loads the tables of an unpacked backup into an empty database, and migrates it forward. */
export type RestoreDatabase = (databaseUrl: string, unpacked: string, createdAt: string) => Promise<void>;

export interface ServerBundle {
  startServer: StartServer;
  restoreDatabase: RestoreDatabase;
}
