export interface Finding {
  status: 'OK' | 'WARNING' | 'FAILED';
  /** Unless all is well, it ends with the next step. */
  message: string;
}

/** Looks at one thing, and depends on no other probe. What it throws is reported as its failure. */
export type Probe = (context: { repo: string | undefined }) => Promise<Finding>;

export const ok = (message: string): Finding => ({ status: 'OK', message });
export const warning = (message: string): Finding => ({ status: 'WARNING', message });
export const failed = (message: string): Finding => ({ status: 'FAILED', message });
