/* Lets zig run under wine 8, which lacks two things that it needs for the files of its cache.
 *
 * Wine refuses to lock or unlock a file if given a status block, or any other optional argument.
 * And it refuses the newer ways to rename and to delete with a status after which zig does not try
 * the older ones. platforms.sh has wine load this into zig.exe alone, in place of version.dll.
 * Windows needs none of it.
 */
#include <windows.h>

typedef LONG (*Lock)(HANDLE, void *, void *, void *, void *, void *, void *, void *, BYTE, BYTE);
typedef LONG (*Unlock)(HANDLE, void *, void *, void *, void *);
typedef LONG (*SetInformation)(HANDLE, void *, void *, ULONG, int);

enum {
    NOT_IMPLEMENTED = (LONG)0xC0000002,
    INVALID_INFO_CLASS = (LONG)0xC0000003,
    FILE_LOCK_CONFLICT = (LONG)0xC0000054,
    LOCK_NOT_GRANTED = (LONG)0xC0000055,
};

static SetInformation wine_set_information;
static Lock wine_lock;
static Unlock wine_unlock;

static LONG lock(HANDLE file, void *event, void *callback, void *context, void *status,
                 void *offset, void *length, void *key, BYTE never_waits, BYTE is_exclusive) {
    LONG result =
        wine_lock(file, NULL, NULL, NULL, NULL, offset, length, NULL, never_waits, is_exclusive);
    return result == FILE_LOCK_CONFLICT ? LOCK_NOT_GRANTED : result; /* as Windows says it */
}

static LONG unlock(HANDLE file, void *status, void *offset, void *length, void *key) {
    return wine_unlock(file, NULL, offset, length, NULL);
}

static LONG set_information(HANDLE file, void *status, void *data, ULONG size, int kind) {
    LONG result = wine_set_information(file, status, data, size, kind);
    return result == NOT_IMPLEMENTED ? INVALID_INFO_CLASS : result;
}

/* Point the program's import of a function of ntdll at `replacement`, and return the original. */
static void *replace_import(const char *name, void *replacement) {
    void *original = (void *)GetProcAddress(GetModuleHandleA("ntdll"), name);
    char *program = (char *)GetModuleHandleA(NULL);
    IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
    IMAGE_DATA_DIRECTORY table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IAT];
    void **imports = (void **)(program + table.VirtualAddress);
    DWORD protection;
    VirtualProtect(imports, table.Size, PAGE_READWRITE, &protection);
    for (size_t i = 0; i < table.Size / sizeof *imports; i++) {
        if (imports[i] == original) imports[i] = replacement;
    }
    return original;
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
    if (reason == DLL_PROCESS_ATTACH) {
        wine_lock = replace_import("NtLockFile", lock);
        wine_unlock = replace_import("NtUnlockFile", unlock);
        wine_set_information = replace_import("NtSetInformationFile", set_information);
    }
    return TRUE;
}
