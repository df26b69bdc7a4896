// MLE
const kept = [];
for (let i = 0; i < 1500; i++) kept.push(new Array(1 << 17).fill(i));
