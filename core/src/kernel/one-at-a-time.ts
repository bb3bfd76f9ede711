/** Runs each piece of work once the one before has ended, whatever came of that. */
export function oneAtATime(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<void> = Promise.resolve();
  // So that the last result is not kept in memory.
  const forget = (): void => {};
  return (work) => {
    const result = last.then(work);
    last = result.then(forget, forget);
    return result;
  };
}
