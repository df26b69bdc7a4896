// CE: SyntaxError
console.log(3
