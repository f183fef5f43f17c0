/* Lets zig run under wine 8, which gets some of its calls on files wrong.
 *
 * platforms.sh has wine load this into zig.exe alone, in place of version.dll, and it stands
 * between zig and those calls. Windows needs none of it.
 */
#include <windows.h>
#include <winternl.h>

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

/* Wine refuses to lock or unlock if it is given any optional argument, such as a status block. */
static LONG lock(HANDLE file, void *event, void *callback, void *context, void *status,
                 void *offset, void *length, void *key, BYTE never_waits, BYTE is_exclusive) {
    LONG result =
        wine_lock(file, NULL, NULL, NULL, NULL, offset, length, NULL, never_waits, is_exclusive);
    return result == FILE_LOCK_CONFLICT ? LOCK_NOT_GRANTED : result; /* as Windows says it */
}

static LONG unlock(HANDLE file, void *status, void *offset, void *length, void *key) {
    return wine_unlock(file, NULL, offset, length, NULL);
}

/* Wine lacks the newer ways to rename and to delete. After this status, zig tries the older. */
static LONG set_information(HANDLE file, void *status, void *data, ULONG size, int kind) {
    LONG result = wine_set_information(file, status, data, size, kind);
    return result == NOT_IMPLEMENTED ? INVALID_INFO_CLASS : result;
}

/* Wine does not find a file by a path that is relative to an open folder, unless it opens it. */
static LONG query_attributes(OBJECT_ATTRIBUTES *path, FILE_BASIC_INFORMATION *attributes) {
    HANDLE file;
    IO_STATUS_BLOCK status;
    ULONG sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    LONG result = NtOpenFile(&file, FILE_READ_ATTRIBUTES, path, &status, sharing, 0);
    if (result != 0) return result;
    result =
        NtQueryInformationFile(file, &status, attributes, sizeof *attributes, FileBasicInformation);
    NtClose(file);
    return result;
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
        replace_import("NtQueryAttributesFile", query_attributes);
    }
    return TRUE;
}
