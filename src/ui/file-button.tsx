export function FileButton({
  label,
  onFiles,
  takes = "one",
}: {
  label: string;
  onFiles: (files: File[]) => void;
  takes?: "one" | "many" | "folder";
}) {
  return (
    <label class="button">
      {label}
      <input
        type="file"
        multiple={takes !== "one"}
        ref={(input) => void input?.toggleAttribute("webkitdirectory", takes === "folder")}
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) onFiles([...input.files]);
          input.value = "";
        }}
      />
    </label>
  );
}
