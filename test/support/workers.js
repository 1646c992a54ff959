// Node cannot start a TypeScript file, so code imported from `src` starts the built reader process.
import { vi } from 'vitest';

vi.mock('../../src/reader/isolation/worker-file.js', () => import('../../dist/reader/isolation/worker-file.js'));
