# Run by the EXIT trap in Claude Code's shell when a command fails, with the command's output file on descriptor 3.
# It copies that file, or both ends of a huge one, before the client deletes it. The hook stores the copy and removes it.
# Arguments: the status, the start of the copy's name, the bytes to take from a huge file's start, the most bytes to
# take in all, and the client's temporary folders.
status=$1 prefix=$2 head_bytes=$3 max_bytes=$4
shift 4

read -r inode _ _ _ _ bytes _ <<END
$(ls -niL /dev/fd/3)
END
# Under the least that the client can be set to show, it cuts nothing.
[ "$bytes" -gt 3584 ] || exit

umask 077
for folder; do
  # The project's folder is not known in advance: its name changes in a worktree, and users can set it.
  file=$(find "$folder"/ -maxdepth 4 -inum "$inode" -path '*/tasks/*.output')
  [ -f "$file" ] || continue
  copy=$folder/$prefix$status.$inode-$$
  if [ "$bytes" -le "$max_bytes" ]; then
    cat "$file"
  else
    head -c $((head_bytes + 1)) "$file" && tail -c $((max_bytes - head_bytes)) "$file"
  fi >"$copy.part" && mv "$copy.part" "$copy.output"
  exit
done
