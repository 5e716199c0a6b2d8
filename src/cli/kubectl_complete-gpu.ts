#!/usr/bin/env node
// kubectl finds this file by its name, and command-name.ts goes by it too.
import './main.js';
