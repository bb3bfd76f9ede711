#!/usr/bin/env node
import "../core/dist/cli.js";
