# A Homebrew formula. It builds the head of the git repository that this file is in.
class Objcload < Formula
  desc "LLDB plugin that shows the Objective-C runtime's classes and +load order"
  license "MIT"
  head "file://#{File.expand_path("..", File.dirname(File.realpath(__FILE__)))}", using: :git, branch: "main"

  depends_on "cmake" => :build
  depends_on "jansson" => :build # linked statically
  depends_on "lldb" => :build # for its headers, which Xcode lacks
  depends_on "uthash" => :build
  depends_on :macos

  def install
    system "cmake", "-S", ".", "-B", "build", *std_cmake_args,
           "-DLLDB_INCLUDE_DIR=#{Formula["lldb"].opt_include}"
    system "cmake", "--build", "build"
    system "cmake", "--install", "build"
  end

  def caveats
    <<~EOS
      To load the plugin in LLDB and Xcode, add this line to ~/.lldbinit. Unlike the one
      that `objcload lldbinit` prints, it stays right after an upgrade:
        command script import "#{opt_lib}/objcload/objcload.py"
    EOS
  end

  test do
    (testpath/"main.m").write <<~OBJC
      #import <objc/NSObject.h>
      @interface Probe : NSObject
      @end
      @implementation Probe
      + (void)load {}
      @end
      int main(void) { return 0; }
    OBJC
    system ENV.cc, "main.m", "-lobjc", "-o", "app"
    assert_match "+[Probe load]", shell_output("#{bin}/objcload list --file app")
    load_plugin = "command script import #{lib}/objcload/objcload.py"
    assert_match "+[Probe load]",
                 shell_output("xcrun lldb --no-lldbinit --batch app -o '#{load_plugin}' -o 'objcload list'")
  end
end
