import { z } from 'zod';
import { textField } from '../fields';

export const rolesSchema = z.record(z.string(), textField);
