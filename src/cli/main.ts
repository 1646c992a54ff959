#!/usr/bin/env node
import { Command } from 'commander';
import { VERSION } from '../core/version.js';

await new Command('webreach').version(VERSION).parseAsync();
