// AC
const down = (n) => (n ? down(n - 1) + 0 : 3);
console.log(down(200000));
