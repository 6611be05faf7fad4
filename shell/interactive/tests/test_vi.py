"""The vi commands that reach beyond the line. line_editor_test.cpp covers the others."""

from terminal import ESCAPE, PROMPT, ShellTest


class Vi(ShellTest):
    def start_vi(self, **env):
        return self.start("-o", "vi", **env)

    def edit(self, shell, keys):
        """Type keys that end with `v`, and return what follows the line."""
        shell.type(keys)
        shell.expect("\n")
        return shell.expect(PROMPT)

    def test_pathnames_are_listed_completed_and_inserted(self):
        for name in ("file a", "file-b/inner", "other"):
            self.write(name)
        shell = self.start_vi()
        shell.type(f"echo f{ESCAPE}=")
        shell.expect("\nfile a   file-b/\n")
        self.assertEqual(shell.run("\\X"), "fileX\n")
        self.assertEqual(shell.run(f"echo o*r end{ESCAPE}BB\\X"), "other X end\n")
        self.assertEqual(shell.run(f"echo *-{ESCAPE}a?{ESCAPE}\\X"), "file-b/X\n")
        self.assertEqual(shell.run(f"printf '<%s>' f{ESCAPE}*X"), "<file a><file-bX>")
        self.assertEqual(shell.run(f"echo none{ESCAPE}*"), "none\n")

    def test_an_alias_holds_keys(self):
        shell = self.start_vi()
        shell.run("alias _q=$'Bi<\\eA>\\e0iecho \"\\eA\"'")
        self.assertEqual(shell.run(f"word{ESCAPE}@q"), "<word>\n")

    def test_a_line_goes_through_the_editor_into_the_history(self):
        self.write("bin/vi", 'sed -i "s/one/two/; \\$a echo three" "$1"', 0o755)
        shell = self.start_vi(PATH=f"{self.home}/bin:/usr/bin:/bin", TMPDIR=str(self.home / "bin"))
        self.assertEqual(self.edit(shell, f"echo one{ESCAPE}v"), "echo two\necho three\ntwo\nthree\n")
        self.assertIn("echo two\n", shell.run("history"))
        self.assertEqual([path.name for path in (self.home / "bin").iterdir()], ["vi"])

    def test_the_choice_of_editor_and_of_command(self):
        shell = self.start_vi(VISUAL="sed -i s/one/visual/", EDITOR="sed -i s/one/editor/")
        shell.run("echo one")
        self.assertEqual(self.edit(shell, f"{ESCAPE}1v"), "echo visual\nvisual\n")
        shell.run("unset VISUAL")
        self.assertEqual(self.edit(shell, f"{ESCAPE}1v"), "echo editor\neditor\n")
        shell.run("vi() { echo 'echo posix' >$1; }; set -o posix")
        self.assertEqual(self.edit(shell, f"{ESCAPE}v"), "echo posix\nposix\n")

    def test_nothing_runs_if_the_editor_fails(self):
        shell = self.start_vi(VISUAL="false")
        self.assertEqual(self.edit(shell, f"echo ran{ESCAPE}v"), "\n")
        shell.run("TMPDIR=/missing")
        self.assert_matches(
            self.edit(shell, f"echo ran{ESCAPE}v"), r"sh: /missing/\S+: No such file[^\n]*\n\n"
        )
