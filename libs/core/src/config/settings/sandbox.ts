import { z } from 'zod';

export const sandboxSchema = z.enum(['auto', 'required', 'off']);
