/** A vitest reporter that closes a run with `N passed, N failed`. */
export default class Tally {
  onTestRunEnd(modules, unhandledErrors) {
    const count = (state) => modules.reduce((sum, module) => sum + [...module.children.allTests(state)].length, 0);
    // A file that does not load, or a hook that throws, fails the run without failing a test.
    const suites = modules.flatMap((module) => [module, ...module.children.allSuites()]);
    const failed =
      count("failed") + suites.filter((suite) => suite.errors().length > 0).length + unhandledErrors.length;
    const skipped = count("skipped");
    console.log(`${count("passed")} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`);
  }
}
