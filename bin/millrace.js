#!/usr/bin/env node
require("../core/dist/cli.cjs");
