// Uses libstdc++ for what its argument names.
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <random>
#include <set>
#include <thread>

using namespace std::chrono;
namespace fs = std::filesystem;

static void show()
{
    std::set<fs::path> paths(fs::recursive_directory_iterator("."), {});
    for (const fs::path &path : paths) {
        std::string text;
        if (fs::is_regular_file(path))
            std::getline(std::ifstream(path), text);
        std::cout << fs::relative(path) << text << '\n';
    }
}

static void files()
{
    std::ofstream("a", std::ios::app) << " and more";
    fs::create_directories("new/deep");
    fs::copy("d", "new/deep/d", fs::copy_options::recursive);
    fs::copy_file("a", "b", fs::copy_options::overwrite_existing);
    fs::resize_file("d/a", 3);
    show();
    fs::rename("e", "new/e");
    std::cout << fs::remove_all("d") << fs::exists("d/a") << '\n';
    fs::current_path("new");
    std::ofstream("../c") << "from below";
    fs::current_path("..");
    show();
}

static void chance()
{
    unsigned long word = 0;
    std::ifstream("/dev/urandom").read(reinterpret_cast<char *>(&word), sizeof word);
    std::cout << std::random_device()() << ' ' << std::random_device("/dev/urandom")() << ' '
              << word;
}

static void clocks()
{
    auto start = steady_clock::now();
    std::cout << system_clock::now().time_since_epoch().count() << ' ';
    std::this_thread::sleep_for(1h);
    std::cout << duration_cast<minutes>(steady_clock::now() - start).count();
}

static void waits()
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::promise<int> never;
    auto soon = [] { return std::async([] { std::this_thread::sleep_for(20ms); }); };
    std::cout << (std::condition_variable().wait_for(lock, 30ms) == std::cv_status::timeout)
              << (never.get_future().wait_for(30ms) == std::future_status::timeout)
              << (soon().wait_for(100s) == std::future_status::ready)
              << (soon().wait_until(system_clock::now() + 100s) == std::future_status::ready);
}

int main(int, char **argv)
{
    std::string job = argv[1];
    (job == "files" ? files : job == "chance" ? chance : job == "clocks" ? clocks : waits)();
}
