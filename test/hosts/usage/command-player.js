export const play = ({ program, args }, { run }) => run(program, args);
