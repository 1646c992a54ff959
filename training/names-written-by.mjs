/** Runs a feature writer against a stand-in for its table, and returns the names of one row's columns. */
export function namesWrittenBy(write) {
  let names = [];
  let subject = '';
  const put = (name) => names.push(`${subject}.${name}`);
  write({
    seek() {
      names = [];
    },
    about(next) {
      subject = next;
    },
    put,
    flag: put,
  });
  return names;
}
